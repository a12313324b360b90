/** {@code npukit doctor}: checks a node, and changes nothing on it. */
@NullMarked
package io.npukit.cli.doctor;

import org.jspecify.annotations.NullMarked;
