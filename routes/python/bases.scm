(class_definition
  name: (_) @name
  superclasses: (argument_list
    [
      (identifier) @base (attribute) @base
      (subscript value: (_) @base)
      ; A call that builds a base, as in `with_metaclass(Meta, Base)`.
      (call arguments: (argument_list [(identifier) (attribute)] @base))
    ])) @type

(assignment left: (identifier) @name right: [(identifier) @base (attribute) @base (subscript value: (_) @base)]) @alias
