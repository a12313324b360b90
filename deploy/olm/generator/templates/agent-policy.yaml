{{ include "object" (list . "ValidatingAdmissionPolicy" "npukit-agent") }}
---
{{ include "object" (list . "ValidatingAdmissionPolicyBinding" "npukit-agent") }}
