((translation_unit) @language
  (#set! example "int flags")
  (#set! defaults "once")
  (#set! constructors "named")
  (#set! relatives "ask")
  (#set! other-names "macros")
  (#set! empty.c "void"))

(class_specifier name: (_) @class.name body: (_)) @class
(struct_specifier name: (_) @class.name body: (_)) @class
(function_declarator declarator: [(identifier) (field_identifier)] @name parameters: (_) @parameters) @function
(function_declarator
  declarator: [
    (qualified_identifier scope: [(namespace_identifier) @owner (template_type name: (_) @owner)] name: (identifier) @name)
    (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @name))
    (template_function name: (_) @name)
  ]
  parameters: (_) @parameters) @function
(function_definition declarator: (_) @head) @function.whole
(lambda_expression declarator: (_ parameters: (_) @parameters)) @scope
(parameter_list) @parameters
((function_declarator declarator: (identifier) @function.fixed) (#eq? @function.fixed "main") (#set! cause "it starts the program"))

(parameter_list "," @comma)
; Declarators nest to any depth.
(parameter_declaration declarator: (identifier) @parameter.name)
(optional_parameter_declaration declarator: (identifier) @parameter.name)
(parameter_list
  (_
    declarator: [
      (_ (identifier) @parameter.name)
      (_ (_ (identifier) @parameter.name))
      (_ (parenthesized_declarator (_ (identifier) @parameter.name)))
      (pointer_declarator (pointer_declarator (_ (identifier) @parameter.name)))
    ]))
(optional_parameter_declaration default_value: (_) @parameter.default)
(parameter_list ["..." (variadic_parameter_declaration)] @parameter.rest)
((parameter_declaration) @parameter.none (#eq? @parameter.none "void"))
(field_expression field: (_) @label)
(field_initializer . (field_identifier) @label)

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(call_expression
  function: [
    (template_function name: (_) @callee)
    (qualified_identifier name: (template_function name: (_) @callee))
    (field_expression field: (template_method name: (_) @callee))
  ]
  arguments: (_) @arguments) @call
(new_expression arguments: (_) @arguments) @construction
(new_expression !arguments) @construction
(compound_literal_expression value: (_) @arguments) @construction
(init_declarator value: [(argument_list) (initializer_list)] @arguments) @construction
(field_initializer [(argument_list) (initializer_list)] @arguments) @construction
(declaration declarator: (identifier) @construction)
(initializer_list) @construction @arguments
; `Cart cart(owner);` reads as a prototype.
(compound_statement (declaration declarator: (function_declarator parameters: (_) @arguments) @construction))
(argument_list "," @comma)
(initializer_list "," @comma)
(argument_list (parameter_pack_expansion) @argument.spread)
(preproc_arg) @opaque

(comment) @comment
[(call_expression) (new_expression) (assignment_expression) (update_expression)] @effect
(lambda_expression) @deferred
[(string_literal) (number_literal) (char_literal) (true) (false) (null)] @constant
