/**
 * The node's side of the protocol with Volcano's Ascend scheduler: it publishes the chips, carries
 * out the scheduler's choice, and annotates the pods. Standalone mode uses the publishing alone.
 */
@NullMarked
package io.npukit.bridge.volcano;

import org.jspecify.annotations.NullMarked;
