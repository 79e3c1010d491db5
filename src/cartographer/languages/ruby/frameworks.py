"""What the calls of well-known libraries mean.

An outside constant is named with the places where it was looked for, which `*` skips.
"""

from cartographer.languages.ruby.keys import WITHIN
from cartographer.records.layout import Api

# The lowering makes these calls up. No real name can clash with them.
RAILS_APPLICATION = "<Rails application>"
RAILS_ROUTE = "<Rails route>"
SINATRA_ROUTE = "<Sinatra route>"

_RECORD = f"ActiveRecord::Base{WITHIN}*.Base"
_CLIENTS = "{Net::HTTP,Faraday,HTTParty,HTTP,RestClient,Excon}"

APIS = (
    Api(RAILS_APPLICATION, "application", "Rails"),
    Api(RAILS_ROUTE, "route", "Rails", "0"),
    Api(SINATRA_ROUTE, "route", "Sinatra", "0"),
    Api(f"{_RECORD}.{{find,find_by,find_by!,find_by_id,where,all,create,create!}}", "database"),
    Api(f"{_RECORD}().{{save,save!,update,update!,destroy,destroy!,reload}}", "database"),
    Api(f"{_CLIENTS}{WITHIN}*.{{get,post,put,patch,delete,get_response,start}}", "network"),
    Api(f"{{TCPSocket,TCPServer}}{WITHIN}*.{{TCPSocket,TCPServer}}", "network"),
    Api(f"{{File,IO}}{WITHIN}*.{{read,write,open,readlines,binread,binwrite,delete}}", "files"),
    Api(f"YAML{WITHIN}*.{{load_file,safe_load_file}}", "files"),
    Api(f"FileUtils{WITHIN}*.{{cp,cp_r,mv,rm,rm_f,rm_rf,mkdir_p}}", "files"),
    Api(f"{{Open3,IO,Process}}{WITHIN}*.{{popen,popen3,capture2,capture3,spawn}}", "process"),
    Api("{system,exec,spawn}()", "process"),
)
