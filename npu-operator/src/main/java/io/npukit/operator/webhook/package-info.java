/** The admission webhook that gives NPU pods the RuntimeClass, and its certificates. */
@NullMarked
package io.npukit.operator.webhook;

import org.jspecify.annotations.NullMarked;
