/** The operator's command. */
@NullMarked
package io.npukit.operator;

import org.jspecify.annotations.NullMarked;
