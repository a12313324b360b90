package io.npukit.operator.workloads;

import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.Watch;
import io.npukit.operator.api.Names;
import org.jspecify.annotations.Nullable;

/** Follows RuntimeClass {@code ascend}, whoever made it. Thread-safe. */
public final class RuntimeClassWatch implements AutoCloseable {
  private final KubeClient client;
  private final Mirror mirror;
  private Resource resource = Resource.RUNTIME_CLASSES;
  private @Nullable Watch watch;

  /** Starts to follow, and calls {@code changed} on the watch's thread. */
  public RuntimeClassWatch(KubeClient client, Runnable changed) {
    this.client = client;
    this.mirror = new Mirror(changed, this::failed);
    follow();
  }

  /** Tells whether the class is known to exist. */
  public boolean exists() {
    return mirror.all().stream().anyMatch(found -> !Ownership.isEnding(found));
  }

  Mirror mirror() {
    return mirror;
  }

  synchronized Resource resource() {
    return resource;
  }

  private synchronized void follow() {
    watch = client.watch(resource.named("", Names.RUNTIME_CLASS), mirror);
  }

  private synchronized void failed(KubeException failure) {
    if (watch != null
        && failure.hasStatus(404)
        && !mirror.isSynced()
        && resource.equals(Resource.RUNTIME_CLASSES)) {
      watch.close();
      resource = Resource.BETA_RUNTIME_CLASSES;
      follow();
    }
  }

  @Override
  public synchronized void close() {
    if (watch != null) {
      watch.close();
      watch = null;
    }
  }
}
