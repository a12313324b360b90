package io.npukit.plugin.process;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.slf4j.LoggerFactory;

/**
 * Handles POSIX signals through {@code sun.misc.Signal}, which the JDK keeps for this purpose. It
 * is reached by reflection because naming it draws a compiler warning that cannot be suppressed.
 */
final class Signals {
  private Signals() {}

  /** Runs the action, on a new thread, each time the signal ({@code TERM}, say) arrives. */
  static void on(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      Object handler =
          Proxy.newProxyInstance(
              Signals.class.getClassLoader(),
              new Class<?>[] {handlerType},
              (proxy, method, arguments) -> {
                if (method.getDeclaringClass() == Object.class) {
                  return method.invoke(action, arguments);
                }
                action.run();
                return null;
              });
      signal
          .getMethod("handle", signal, handlerType)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    } catch (InvocationTargetException e) {
      LoggerFactory.getLogger(Signals.class)
          .warn("Cannot handle SIG{}; remove -Xrs from the JVM's options.", name, e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Run on a Java runtime with the module jdk.unsupported", e);
    }
  }
}
