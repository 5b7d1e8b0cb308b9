// A pipeline could not nest on an op that no dialect declares.
// flags: --pass-pipeline=builtin.module(gpu.module(func.func(cse)))
"gpu.module"() <{sym_name = "k"}> ({ func.func @f() { return } }) : () -> ()
