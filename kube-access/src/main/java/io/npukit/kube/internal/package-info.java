/** What the plugin's own publishers share. It is no API, and may change in any release. */
@NullMarked
package io.npukit.kube.internal;

import org.jspecify.annotations.NullMarked;
