\echo Use "CREATE EXTENSION sketch" to load this file. \quit

@include types/hll.sql | T=hll
@include types/postgresql_hll.sql | T=hll
@include types/bloom.sql | T=bloom
@include types/cuckoo.sql | T=cuckoo
@include types/cms.sql | T=cms
@include types/topk.sql | T=topk
