(class_definition name: (_) @name) @type
(mixin_declaration (identifier) @name) @type
(enum_declaration name: (_) @name) @type

; A library's prefix is no base.
((superclass (type_identifier) @base) (#match? @base "^[_$]*[A-Z]"))
((mixins (type_identifier) @base) (#match? @base "^[_$]*[A-Z]"))
((interfaces (type_identifier) @base) (#match? @base "^[_$]*[A-Z]"))
