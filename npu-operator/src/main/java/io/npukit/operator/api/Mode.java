package io.npukit.operator.api;

import com.google.gson.annotations.SerializedName;

/** How a driver gets onto a node. */
public enum Mode {
  /** Someone else installs it. The operator installs, upgrades and reboots nothing. */
  @SerializedName("Preinstalled")
  PREINSTALLED,
  /** The vendor's {@code .run} package builds and installs it on the host. */
  @SerializedName("HostInstall")
  HOST_INSTALL,
  /** The agent unpacks a driver that was built for the node's kernel, and loads its modules. */
  @SerializedName("Precompiled")
  PRECOMPILED
}
