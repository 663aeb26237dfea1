; What the JavaScript and TypeScript grammars share.
(program [(function_declaration name: (_) @name) (generator_function_declaration name: (_) @name)] @candidate.function)
(program (class_declaration name: (_) @name) @candidate.class)
(program (_ (variable_declarator name: (identifier) @name) @candidate.variable))
(export_statement [(function_declaration name: (_) @name) (generator_function_declaration name: (_) @name)] @candidate.function)
(export_statement (class_declaration name: (_) @name) @candidate.class)
(export_statement (_ (variable_declarator name: (identifier) @name) @candidate.variable))
(class_body (method_definition name: [(property_identifier) (private_property_identifier)] @name) @candidate.method)

((program
  (expression_statement
    (assignment_expression
      left: (member_expression object: (_) @_exports property: (_) @name @exported)
      right: [(arrow_function) (function_expression)]) @candidate.function))
  (#any-of? @_exports "exports" "module.exports"))

(export_statement declaration: (_ name: (_) @exported))
(export_statement declaration: (_ (variable_declarator name: (_) @exported)))
((method_definition name: (property_identifier) @exported) @_method (#not-match? @_method "^private\\b"))
(private_property_identifier) @private

; A file that nothing imports is a page, a configuration or an entry point.
(program) @loadable
; Without imports and exports, a file's names are global.
((program) @kept (#not-match? @kept "\\b(import|export|require|exports)\\b"))
(export_statement "default" (_ name: (_) @kept))
(export_statement (decorator) declaration: (_ name: (_) @called))
(class_declaration (decorator) name: (_) @called)
(class_declaration (decorator) body: (_) @kept)
(export_statement (decorator) declaration: (_ body: (_) @kept))
((method_definition name: (_) @called)
  (#match? @called "^(constructor|toString|toJSON|valueOf|then|next|return|throw|handleEvent|\\w+Callback|observedAttributes)$"))
; Libraries call these on observers, streams and plugins, which need no base to be one.
((method_definition name: (_) @kept)
  (#match? @kept "^(error|complete|subscribe|unsubscribe|start|pull|cancel|write|close|abort|transform|flush|apply|install|dispose|on[A-Z]\\w*)$"))
; Frameworks read these from a module that other code may import as well.
((export_statement declaration: [(_ name: (_) @kept) (_ (variable_declarator name: (_) @kept))])
  (#match? @kept "^(main|handler|config|metadata|meta|loader|action|actions|load|links|middleware|activate|deactivate|generate(Metadata|StaticParams)|get(Static|ServerSide)\\w+|GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$"))
; JSX compiles to calls of these.
((variable_declarator name: (_) @kept) (#any-of? @kept "React" "h" "jsx"))
(variable_declarator value: (assignment_expression)) @kept

((call_expression function: (_) @_callee) @effect
  (#not-match? @_callee "^(Symbol(\\.for)?|Object\\.(freeze|keys|values|entries|create)|Math\\.\\w+|BigInt|String|Number)$"))
((new_expression constructor: (_) @_type) @effect (#not-match? @_type "^((Weak)?(Map|Set)|RegExp|Date|\\w*Array|\\w*Error)$"))
[(await_expression) (update_expression) (assignment_expression)] @effect
[(arrow_function) (function_expression) (generator_function) (method_definition)] @deferred

(subscript_expression object: (this) index: [(identifier) (member_expression) (call_expression)]) @lookup.member
((call_expression function: (identifier) @lookup.global) (#eq? @lookup.global "eval"))
((class_heritage) @inert (#match? @inert "^extends (Type|Range)?Error$"))

(_ source: (string) @import)
((call_expression function: (_) @_load arguments: (_) @import) (#any-of? @_load "import" "require"))
(call_expression function: (import) arguments: (_) @import.whole)
((variable_declarator name: (identifier) @alias value: (call_expression function: (_) @_load arguments: (_) @module))
  (#eq? @_load "require"))
; Any other place passes the module on whole.
((_ (call_expression function: (identifier) @_load arguments: (_) @import.whole)) @_holder
  (#eq? @_load "require")
  (#not-match? @_holder "^([\\w$]+|\\{[^}]*\\})\\s*=\\s*require|^require\\([^)]*\\)(\\.|;?$)"))
(export_statement "*" source: (_) @import.star)
(export_statement (namespace_export) source: (_) @import.whole)
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @module)
(export_clause) @passed
(export_statement value: (_) @published)
((assignment_expression left: (_) @_exports right: (_) @published) (#match? @_exports "^(module\\.)?exports\\b"))
