(class_declaration name: (_) @name) @type
(record_declaration name: (_) @name) @type
(struct_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type

(base_list
  [
    (identifier) @base
    (generic_name (identifier) @base)
    (qualified_name name: [(identifier) @base (generic_name (identifier) @base)])
  ])
(primary_constructor_base_type
  type: [
    (identifier) @base
    (generic_name (identifier) @base)
    (qualified_name name: [(identifier) @base (generic_name (identifier) @base)])
  ])
