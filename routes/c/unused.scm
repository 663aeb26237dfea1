; Other programs can link to all but static functions, and a header's are its includers'.
((translation_unit
  (function_definition
    (storage_class_specifier) @_storage
    declarator: [
      (function_declarator declarator: (identifier) @name)
      (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))
    ]) @candidate.function)
  (#eq? @_storage "static"))

((function_definition (storage_class_specifier) @_storage) @kept (#eq? @_storage "inline"))
(function_definition [(attribute_specifier) (attribute_declaration)]) @called
((function_declarator declarator: (identifier) @called) (#eq? @called "main"))
; A macro that pastes tokens together can spell any name.
((translation_unit (preproc_function_def value: (_) @_body)) @kept (#match? @_body "##"))
