/**
 * Reaches the Kubernetes API server. Start with {@link io.npukit.kube.Credentials#find} and {@link
 * io.npukit.kube.KubeClient#connect}.
 *
 * <p>Objects are Gson trees, so fields that a newer cluster adds are neither refused nor lost. No
 * message, log line or {@code toString()} of this package holds a key or a token.
 */
@NullMarked
package io.npukit.kube;

import org.jspecify.annotations.NullMarked;
