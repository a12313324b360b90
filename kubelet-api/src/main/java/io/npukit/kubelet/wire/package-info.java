/** Messages generated from this module's .proto files. Not API: they may change in any release. */
@NullMarked
package io.npukit.kubelet.wire;

import org.jspecify.annotations.NullMarked;
