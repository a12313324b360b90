/** An SLF4J provider that writes the vendor's log format to stdout and to a rotating file. */
@NullMarked
package io.npukit.command.logging;

import org.jspecify.annotations.NullMarked;
