// The sign was dropped in silence.
// refused
"a.b"() {scale = -2.0 : f8E8M0FNU} : () -> ()
