// A square with a square hole, cut by two interior lines, one of them tagged.
//   gmsh -2 frame.geo
//   gmsh -2 frame.geo -format msh22 -o frame_format_2.msh
//   gmsh -2 frame.geo -setnumber mixed 1 -o frame_mixed.msh
DefineConstant[mixed = 0];
Point(1) = {0, 0, 0}; Point(2) = {3, 0, 0}; Point(3) = {3, 3, 0}; Point(4) = {0, 3, 0};
Point(5) = {1, 1, 0}; Point(6) = {2, 1, 0}; Point(7) = {2, 2, 0}; Point(8) = {1, 2, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Line(5) = {5, 6}; Line(6) = {6, 7}; Line(7) = {7, 8}; Line(8) = {8, 5};
Line(9) = {1, 5}; Line(10) = {3, 7};
Curve Loop(1) = {1, 2, 10, -6, -5, -9}; Plane Surface(1) = {1};
Curve Loop(2) = {9, -8, -7, -10, 3, 4}; Plane Surface(2) = {-2};
Mesh.MeshSizeMin = 1.5; Mesh.MeshSizeMax = 1.5;
If (mixed) Recombine Surface{1}; EndIf
Physical Curve("bottom", 5) = {1};
Physical Curve("hole", 7) = {5, 6, 7, 8};
Physical Curve("cut", 9) = {9};
Physical Surface("plate", 1) = {1, 2};
Physical Surface("half", 2) = {2};
