; inherits: ecmascript
((program) @language
  (#set! dialect "typescript")
  (#set! example "log: boolean = false")
  (#set! any-type "any")
  (#set! required "{name}: {type}")
  (#set! optional "{name}?: {type}")
  (#set! defaulted "{name}: {type} = {default}")
  (#set! rest "...{name}: {type}"))

(abstract_class_declaration name: (_) @class.name) @class
(interface_declaration name: (_) @class.name) @class
(function_signature name: (_) @name parameters: (_) @parameters @parameters.no-defaults) @function
(method_signature name: (_) @name parameters: (_) @parameters @parameters.no-defaults) @function
(abstract_method_signature name: (_) @name parameters: (_) @parameters @parameters.no-defaults) @function
(public_field_definition
  name: (_) @name
  value: [(_ parameters: (_) @parameters) (arrow_function parameter: (_) @parameters.bare)]) @function
(property_signature name: (_) @name type: (type_annotation (function_type parameters: (_) @parameters))) @function
(public_field_definition name: (_) @name type: (type_annotation (function_type parameters: (_) @parameters))) @function
(variable_declarator name: (_) @name type: (type_annotation (function_type parameters: (_) @parameters))) @function
(function_type parameters: (_) @parameters.no-defaults)
(class_body
  (method_signature name: (_) @function.constructor @function.unspelled (#eq? @function.constructor "constructor")))
((decorator) . (method_definition name: (_) @function.called-elsewhere)
  (#set! cause "its decorator may call it, or pass it other arguments"))
(variable_declarator
  name: (_) @function.called-elsewhere
  type: (type_annotation [(type_identifier) (generic_type) (nested_type_identifier) (lookup_type) (type_query)])
  (#set! cause "its type is declared elsewhere, and is not changed"))

(required_parameter pattern: (identifier) @parameter.name)
(optional_parameter pattern: (identifier) @parameter.name)
(optional_parameter) @parameter.optional
(required_parameter value: (_) @parameter.default)
(required_parameter pattern: (rest_pattern (identifier)? @parameter.name) @parameter.rest)
(required_parameter type: (type_annotation (_) @parameter.type))
(optional_parameter type: (type_annotation (_) @parameter.type))
(required_parameter pattern: (this) @parameter.receiver)
(required_parameter [(accessibility_modifier) "readonly"] @parameter.field)
(optional_parameter [(accessibility_modifier) "readonly"] @parameter.field)
(_ name: (_) @function.bound parameters: (formal_parameters . (required_parameter pattern: (this))))
(property_signature name: (_) @label)

(call_expression function: (non_null_expression (_) @callee) arguments: (arguments) @arguments) @call
(export_statement "=" (identifier) @default-export)
[(type_annotation) (type_arguments) (type_query) (type_alias_declaration) (implements_clause) (extends_type_clause)] @inert.within
(type_identifier) @inert
