"""The top-level modules that are known to live outside a repository."""

# The list is fixed so that a map does not depend on the Python that makes it. Modules that Python
# has dropped, such as `parser` and `chunk`, are left out, since their names are free again.
_STANDARD = """
    __future__ __main__ _thread abc annotationlib argparse array ast asyncio atexit base64 bdb
    binascii bisect builtins bz2 cProfile calendar cmath cmd code codecs codeop collections colorsys
    compileall concurrent configparser contextlib contextvars copy copyreg csv ctypes curses
    dataclasses datetime dbm decimal difflib dis doctest email encodings ensurepip enum errno
    faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt
    getpass gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib importlib inspect io
    ipaddress itertools json keyword linecache locale logging lzma mailbox marshal math mimetypes
    mmap modulefinder msvcrt multiprocessing netrc nt ntpath nturl2path numbers opcode operator
    optparse os pathlib pdb pickle pickletools pkgutil platform plistlib poplib posix posixpath
    pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re
    readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil
    signal site smtplib socket socketserver sqlite3 sre_compile sre_constants sre_parse ssl stat
    statistics string stringprep struct subprocess symtable sys sysconfig syslog tabnanny tarfile
    tempfile termios textwrap threading time timeit tkinter token tokenize tomllib trace traceback
    tracemalloc tty turtle types typing unicodedata unittest urllib uuid venv warnings wave weakref
    webbrowser winreg winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo
"""
STANDARD_MODULES = frozenset(_STANDARD.split())

# Projects often name a file or folder after one of these without declaring the dependency.
_POPULAR = """
    aiohttp alembic anthropic anyio asyncpg attr attrs boto3 botocore bottle bs4 celery click
    cryptography cv2 dateutil django docker dotenv dramatiq elasticsearch fastapi flask gevent git
    github gradio graphene grpc gunicorn httpx huey hypothesis jax jinja2 jwt kafka keras kubernetes
    langchain lxml markdown marshmallow matplotlib mlflow mock mypy mysql networkx nltk numpy ollama
    onnx openai packaging pandas PIL pip playwright plotly psycopg psycopg2 pydantic pygame pygments
    pymongo pytest quart ray redis requests rest_framework rich rq sanic scipy scrapy seaborn
    selenium sentry_sdk serial setuptools six sklearn spacy sphinx sqlalchemy sqlmodel starlette
    streamlit stripe supabase telegram tensorflow toml torch tornado tqdm transformers trio twilio
    twisted typer typing_extensions urllib3 uvicorn wandb websockets werkzeug wheel yaml
"""
POPULAR_MODULES = frozenset(_POPULAR.split())
