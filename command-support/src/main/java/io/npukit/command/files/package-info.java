/** Reads the small files of a host, within limits. */
@NullMarked
package io.npukit.command.files;

import org.jspecify.annotations.NullMarked;
