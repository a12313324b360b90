/**
 * Reads and checks a KubeConfig, and keeps one context of it sealed on the host. Start at {@link
 * io.npukit.crypto.kubeconfig.KubeConfigReader} and {@link
 * io.npukit.crypto.kubeconfig.KubeConfigStore}.
 */
@NullMarked
package io.npukit.crypto.kubeconfig;

import org.jspecify.annotations.NullMarked;
