# What Rust's standard library expects of Microsoft's static start-up code.
.globl "??_7type_info@@6B@", _fltused, __chkstk

.data
"??_7type_info@@6B@": .quad 0
_fltused: .long 0

.text
__chkstk: jmp ___chkstk_ms
