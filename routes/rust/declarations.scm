(function_item name: (_) @name) @definition.function
(function_signature_item name: (_) @name) @definition.function
(macro_definition name: (_) @name) @definition.function
(struct_item name: (_) @name) @definition.struct
(union_item name: (_) @name) @definition.struct
(enum_item name: (_) @name) @definition.enum
(trait_item name: (_) @name) @definition.interface
(mod_item name: (_) @name) @definition.module
(type_item name: (_) @name) @definition.type
(associated_type name: (_) @name) @definition.type
(field_declaration name: (_) @name) @definition.field
(enum_variant name: (_) @name) @definition.member
(const_item name: (_) @name) @definition.constant
(static_item name: (_) @name) @definition.constant
(impl_item
  type: [
    (type_identifier) @name (primitive_type) @name
    (scoped_type_identifier name: (_) @name)
    (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (_) @name)])
    (reference_type type: [(type_identifier) @name (generic_type type: (type_identifier) @name)])
  ]) @definition.object

(parameter pattern: (identifier) @name) @definition.parameter
(closure_parameters (identifier) @name @definition.parameter)
(let_declaration pattern: (identifier) @name) @definition.variable
(for_expression pattern: (identifier) @name @definition.variable)
((shorthand_field_identifier) @name @definition.variable)
; In a pattern, a name with a capital is a variant or a constant.
([
  (tuple_pattern (identifier) @name @definition.variable)
  (tuple_struct_pattern (identifier) @name @definition.variable)
  (slice_pattern (identifier) @name @definition.variable)
  (reference_pattern (identifier) @name @definition.variable)
  (ref_pattern (identifier) @name @definition.variable)
  (mut_pattern (identifier) @name @definition.variable)
  (field_pattern pattern: (identifier) @name @definition.variable)
  (match_pattern . (identifier) @name @definition.variable)
] (#match? @name "^[a-z_]"))

[(block) (closure_expression) (for_expression) (if_expression) (while_expression) (match_arm)] @scope
(self) @receiver
((identifier) @receiver (#eq? @receiver "Self"))
