import os
import sys

import pytest


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """Two executor processes, bound to loopback."""
    import pyspark
    from pyspark.sql import SparkSession

    home = tmp_path_factory.mktemp("spark")
    # Workers write under SPARK_HOME, so it must not be the installed package.
    for name in os.listdir(pyspark.__path__[0]):
        (home / name).symlink_to(os.path.join(pyspark.__path__[0], name))
    (home / "RELEASE").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
        session = (
            SparkSession.builder.master("local-cluster[2,1,1024]")
            .config(map=settings)
            .getOrCreate()
        )
        yield session
        session.stop()
