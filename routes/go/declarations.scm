(function_declaration name: (_) @name) @definition.function
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [
        (type_identifier) @owner
        (generic_type type: (_) @owner)
        (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])
      ]))
  name: (_) @name) @definition.method
(method_elem name: (_) @name) @definition.method
(type_spec name: (_) @name type: (interface_type)) @definition.interface
(type_spec name: (_) @name) @definition.class
(type_alias name: (_) @name) @definition.class
(field_declaration (field_identifier) @name) @definition.field
(const_spec (identifier) @name) @definition.constant
(var_spec (identifier) @name) @definition.variable
(short_var_declaration left: (expression_list (identifier) @name)) @definition.variable
(range_clause left: (expression_list (identifier) @name)) @definition.variable
(parameter_declaration (identifier) @name) @definition.parameter
(variadic_parameter_declaration name: (_) @name) @definition.parameter

[(func_literal) (function_type) (for_statement) (if_statement)] @scope
