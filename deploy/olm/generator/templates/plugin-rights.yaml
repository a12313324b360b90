{{ include "object" (list . "Role" "npukit-plugin") }}
---
{{ include "object" (list . "RoleBinding" "npukit-plugin") }}
