package io.npukit.e2e.volcano;

import io.npukit.testkit.cluster.ControlPlane;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The one control plane that all tests of this package share. JUnit closes it after the last. */
final class Cluster implements AutoCloseable {
  final ControlPlane plane;
  final Admin admin;
  final AuditLog audit;
  private final AtomicInteger serial = new AtomicInteger();

  private Cluster() {
    plane = ControlPlane.startAudited(AuditLog.POLICY);
    try {
      admin = new Admin(plane);
    } catch (IOException | GeneralSecurityException e) {
      plane.close();
      throw new IllegalStateException(e);
    }
    audit = new AuditLog(plane.auditLog(), admin::find);
  }

  static Cluster shared(ExtensionContext context) {
    return context
        .getStore(ExtensionContext.StoreScope.LAUNCHER_SESSION, ExtensionContext.Namespace.GLOBAL)
        .computeIfAbsent(Cluster.class, unused -> new Cluster(), Cluster.class);
  }

  String newNodeName() {
    return "node-" + serial.incrementAndGet();
  }

  @Override
  public void close() {
    plane.close();
  }
}
