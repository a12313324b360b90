package io.npukit.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.npukit.crypto.Vault;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Holds what keeps the start quick, by watching which classes a fresh loader is asked for. */
class FootprintTest extends Fixture {
  @Test
  void findingLoadsNoHttpCodeAndARequestLoadsNoModel() throws Exception {
    mountToken("good");
    List<String> loaded = new CopyOnWriteArrayList<>();
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(":", -1)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    try (var loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            loaded.add(name);
            return super.findClass(name);
          }
        }) {
      Class<?> credentials = loader.loadClass(Credentials.class.getName());
      Object found =
          credentials
              .getMethod("find", Path.class, Optional.class, Map.class)
              .invoke(null, pod, Optional.empty(), environment);
      Class<?> type = loader.loadClass(KubeClient.class.getName());
      try (var fresh =
          (AutoCloseable)
              type.getMethod("connect", credentials)
                  .invoke(null, ((Optional<?>) found).orElseThrow())) {
        assertThat(loaded)
            .noneMatch(name -> name.matches("(okhttp3|io.kubernetes|org.bouncycastle|org.yaml).*"))
            .doesNotContain(Vault.class.getName());

        type.getMethod("create", String.class, loader.loadClass(JsonObject.class.getName()))
            .invoke(
                fresh,
                "/api",
                loader.loadClass(JsonObject.class.getName()).getConstructor().newInstance());
      }
    }
    assertThat(loaded)
        .contains("io.kubernetes.client.openapi.ApiClient")
        .noneMatch(name -> name.matches("io.kubernetes.client.openapi.(JSON|models).*"));
  }
}
