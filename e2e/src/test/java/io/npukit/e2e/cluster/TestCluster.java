package io.npukit.e2e.cluster;

import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.cluster.QemuNode;
import java.time.Duration;
import java.util.function.Function;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A control plane and its node, for the tests of one class and its nested classes. Prints their
 * logs after a failure.
 */
class TestCluster implements BeforeAllCallback, AfterTestExecutionCallback, AfterAllCallback {
  private final Function<ControlPlane, QemuNode> boot;
  private ControlPlane plane;
  private QemuNode node;

  TestCluster(Function<ControlPlane, QemuNode> boot) {
    this.boot = boot;
  }

  /** Waits as long as an emulated node on a busy machine may need, and polls gently. */
  static ConditionFactory patiently(String what) {
    return Awaitility.await(what)
        .atMost(Duration.ofMinutes(10))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofSeconds(2))
        .pollInSameThread();
  }

  ControlPlane plane() {
    return plane;
  }

  QemuNode node() {
    return node;
  }

  /** Runs a script that must succeed in the guest, and returns its output. */
  String inGuest(String script) {
    return node.run("set -e\n" + script).outputOrThrow().strip();
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    if (isNested(context)) {
      return;
    }
    plane = ControlPlane.start();
    node = boot.apply(plane);
  }

  @Override
  public void afterTestExecution(ExtensionContext context) {
    if (context.getExecutionException().isPresent()) {
      System.err.println(plane.logTails() + node.logTails() + plane.kubectl("get", "events"));
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (isNested(context)) {
      return;
    }
    try {
      if (node != null) {
        node.close();
      }
    } finally {
      if (plane != null) {
        plane.close();
      }
    }
  }

  private static boolean isNested(ExtensionContext context) {
    return context.getRequiredTestClass().isMemberClass();
  }
}
