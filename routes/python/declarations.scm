(class_definition name: (_) @name) @definition.class
(function_definition name: (_) @name) @definition.function
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type

(assignment
  left: (attribute object: (identifier) @receiver attribute: (_) @name)
  (#any-of? @receiver "self" "cls")) @definition.variable
(assignment left: (identifier) @name) @definition.variable
(for_statement left: (identifier) @name @definition.variable)
(for_in_clause left: (identifier) @name @definition.variable)
(named_expression name: (_) @name @definition.variable)
(as_pattern_target [(identifier) @name @definition.variable (tuple (identifier) @name @definition.variable)])
(pattern_list (identifier) @name @definition.variable)
(tuple_pattern (identifier) @name @definition.variable)
(list_pattern (identifier) @name @definition.variable)

(parameters (identifier) @name @definition.parameter)
(lambda_parameters (identifier) @name @definition.parameter)
(typed_parameter (identifier) @name @definition.parameter)
(default_parameter name: (identifier) @name @definition.parameter)
(typed_default_parameter name: (identifier) @name @definition.parameter)
(list_splat_pattern (identifier) @name @definition.parameter)
(dictionary_splat_pattern (identifier) @name @definition.parameter)

[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
((identifier) @receiver (#any-of? @receiver "self" "cls"))
