; inherits: ecmascript
(abstract_class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type

; A call is a mixin, as in `extends Timed(Base)`.
(extends_clause
  value: [(identifier) @base (member_expression) @base (call_expression arguments: (arguments [(identifier) (member_expression)] @base))])
(implements_clause [(type_identifier) @base (nested_type_identifier) @base (generic_type name: (_) @base)])
(extends_type_clause [(type_identifier) @base (nested_type_identifier) @base (generic_type name: (_) @base)])

(type_alias_declaration
  name: (_) @name
  value: [(type_identifier) @base (nested_type_identifier) @base (generic_type name: (_) @base)]) @alias
