/** The host's user accounts. */
@NullMarked
package io.npukit.command.accounts;

import org.jspecify.annotations.NullMarked;
