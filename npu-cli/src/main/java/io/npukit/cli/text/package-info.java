/** Prints text and reads JSON that others wrote. */
@NullMarked
package io.npukit.cli.text;

import org.jspecify.annotations.NullMarked;
