(class_selector (class_name) @name @definition.class)
((id_name) @name @definition.constant)
(keyframes_statement (keyframes_name) @name) @definition.function
