package io.npukit.operator.api;

import io.npukit.kube.KubeClient;

/** The three custom resources. All are cluster-scoped, and have a status subresource. */
public enum Kind {
  CLUSTER("NPUCluster", "npuclusters"),
  POOL("NPUPool", "npupools"),
  NODE("NPUNode", "npunodes");

  /** The group and version of all three. */
  public static final String API_VERSION = "npukit.io/v1alpha1";

  private final String title;
  private final String plural;

  Kind(String title, String plural) {
    this.title = title;
    this.plural = plural;
  }

  /** Returns what an object has as its {@code kind}. */
  public String title() {
    return title;
  }

  /** Returns the path of the collection. */
  public String path() {
    return "/apis/" + API_VERSION + "/" + plural;
  }

  /** Returns the path of one object. */
  public String path(String name) {
    return path() + KubeClient.path(name);
  }

  /** Returns the path of one object's status. */
  public String statusPath(String name) {
    return path(name) + "/status";
  }
}
