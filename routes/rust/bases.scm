(trait_item
  name: (_) @name
  bounds: (trait_bounds [(type_identifier) @base (scoped_type_identifier) @base (generic_type type: (_) @base)])) @type

(impl_item
  trait: [(type_identifier) @base (scoped_type_identifier) @base (generic_type type: (_) @base)]
  type: [
    (type_identifier) @name (scoped_type_identifier) @name
    (generic_type type: (_) @name)
    (reference_type type: [(type_identifier) @name (generic_type type: (_) @name)])
  ]) @type
