//   gmsh -3 brick.geo -o brick_tetrahedra.msh
//   gmsh -3 brick.geo -setnumber hexahedra 1 -o brick_hexahedra.msh
DefineConstant[hexahedra = 0];
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 2, 1, 1};
Mesh.MeshSizeMin = 2;
If (hexahedra)
  Transfinite Curve{:} = 3; Transfinite Surface{:}; Recombine Surface{:}; Transfinite Volume{1};
EndIf
Physical Surface("end", 3) = {1};
Physical Volume(1) = {1};
