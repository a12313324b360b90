/** Shows the node's state to the kubelet, and feeds the kubelet's requests and records back. */
@NullMarked
package io.npukit.bridge.kubelet;

import org.jspecify.annotations.NullMarked;
