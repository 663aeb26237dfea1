; inherits: ecmascript
; A call is a mixin, as in `extends Timed(Base)`.
(class_heritage
  [(identifier) @base (member_expression) @base (call_expression arguments: (arguments [(identifier) (member_expression)] @base))])
