/** The {@code npukit} command. Not a library: only its command line is a contract. */
@NullMarked
package io.npukit.cli;

import org.jspecify.annotations.NullMarked;
