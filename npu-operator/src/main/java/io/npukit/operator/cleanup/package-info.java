/** The command that removes what the operator has deployed, before an uninstall. */
@NullMarked
package io.npukit.operator.cleanup;

import org.jspecify.annotations.NullMarked;
