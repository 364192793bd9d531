# The paper's recipe, without its problem. In two dimensions the sweep gives 144, 1500, 10000 and 18750 points.
subsection Network
  set Hidden layers = 80, 80
  set Activation    = tanh
end
subsection Training
  set Optimizer   = lbfgs
  set Constraints = soft
  set Quadrature  = midpoint
  set Iterations  = 50000
end
subsection Study
  set Sweep    = Training/Points per axis = 4; 10; 20; 25
  set Seeds    = 10
  set Abscissa = points
end
