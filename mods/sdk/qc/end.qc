// Compile this last. Debian's fteqcc crashes if one of a program's last few new values is a vector, as in
// `origin = '1 2 3'`, and this keeps any from being so.
vector end_of_program;
