; inherits: ecmascript
((program) @language
  (#set! dialect "javascript")
  (#set! example "log = false")
  (#set! unchecked-names "identifier shorthand_property_identifier")
  (#set! required "{name}")
  (#set! optional "{name}")
  (#set! defaulted "{name} = {default}")
  (#set! rest "...{name}"))

(field_definition
  property: (_) @name
  value: [(_ parameters: (_) @parameters) (arrow_function parameter: (_) @parameters.bare)]) @function
(formal_parameters (identifier) @parameter.name)
(formal_parameters (assignment_pattern left: (identifier) @parameter.name))
(formal_parameters (assignment_pattern right: (_) @parameter.default))
(formal_parameters (rest_pattern (identifier)? @parameter.name) @parameter.rest)
