((compilation_unit) @language
  (#set! example "bool log = false")
  (#set! keyword ": ")
  (#set! constructors "named")
  (#set! relatives "ask"))

(class_declaration name: (_) @class.name) @class
(struct_declaration name: (_) @class.name) @class
(record_declaration name: (_) @class.name) @class
(interface_declaration name: (_) @class.name) @class
(method_declaration name: (_) @name parameters: (_) @parameters) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters) @function
(local_function_statement name: (_) @name parameters: (_) @parameters) @function @scope
(class_declaration name: (_) @name (parameter_list) @parameters) @function
(struct_declaration name: (_) @name (parameter_list) @parameters) @function
(record_declaration name: (_) @name (parameter_list) @parameters) @function
(lambda_expression parameters: (_) @parameters) @scope
(method_declaration
  (attribute_list (attribute name: (_) @_name))
  name: (_) @function.called-elsewhere
  (#not-match? @_name "^(Obsolete|MethodImpl|Pure|Conditional|SuppressMessage|Debugger\\w+|DoesNotReturn)$")
  (#set! cause "a framework may call it for its attribute"))
((method_declaration name: (_) @function.fixed) (#eq? @function.fixed "Main") (#set! cause "it starts the program"))

(parameter_list "," @comma)
(parameter name: (_) @parameter.name)
(parameter "=" . (_) @parameter.default)
(parameter (modifier) @parameter.receiver (#eq? @parameter.receiver "this"))
(parameter_list "params" @parameter.rest)
(parameter_list name: (_) @parameter.name)
(implicit_parameter) @parameter.name
(record_declaration (parameter_list (parameter) @parameter.field))

(invocation_expression function: (_) @callee arguments: (_) @arguments) @call
(invocation_expression
  function: [
    (generic_name (identifier) @callee)
    (member_access_expression name: (generic_name (identifier) @callee))
    (conditional_access_expression (member_binding_expression name: (generic_name (identifier) @callee)))
  ]
  arguments: (_) @arguments) @call
(invocation_expression function: [(identifier) @callee.through-type (generic_name (identifier) @callee.through-type)])
(invocation_expression
  function: (member_access_expression
    expression: [(identifier) (member_access_expression)] @qualifier
    name: [(identifier) @member (generic_name (identifier) @member)]))
(object_creation_expression arguments: (_) @arguments) @construction
(object_creation_expression type: (_) @construction !arguments)
(implicit_object_creation_expression (argument_list) @arguments) @construction
(constructor_initializer (argument_list) @arguments) @construction
(primary_constructor_base_type (argument_list) @arguments) @construction
(base_list (argument_list) @arguments) @construction
(argument_list "," @comma)
(argument name: (_) @argument.name)

(comment) @comment
[
  (invocation_expression) (object_creation_expression) (implicit_object_creation_expression) (await_expression)
  (assignment_expression) (postfix_unary_expression ["++" "--"]) (prefix_unary_expression ["++" "--"]) (argument "out")
] @effect
(invocation_expression function: (identifier) @_name arguments: (_) @inert.within (#eq? @_name "nameof")) @pure
[(lambda_expression) (anonymous_method_expression)] @deferred
[(string_literal) (verbatim_string_literal) (integer_literal) (real_literal) (boolean_literal) (character_literal) (null_literal)] @constant
