/** Publishes the node to the API server: the vendor's labels, and an Event for each fault. */
@NullMarked
package io.npukit.bridge.volcano;

import org.jspecify.annotations.NullMarked;
