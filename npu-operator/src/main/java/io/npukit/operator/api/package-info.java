/** The custom resources as values, and the names that the operator's programs share. */
@NullMarked
package io.npukit.operator.api;

import org.jspecify.annotations.NullMarked;
