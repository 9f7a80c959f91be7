-- PostgreSQL 15 database dump, without its comments and blank lines
\restrict 0123456789abcdef
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA sales;
ALTER SCHEMA sales OWNER TO shop;
CREATE EXTENSION IF NOT EXISTS citext WITH SCHEMA public;
COMMENT ON EXTENSION citext IS 'data type for case-insensitive character strings';
CREATE EXTENSION IF NOT EXISTS "uuid-ossp" WITH SCHEMA public;
COMMENT ON EXTENSION "uuid-ossp" IS 'generate universally unique identifiers (UUIDs)';
CREATE DOMAIN public.email AS character varying(200) NOT NULL
	CONSTRAINT email_check CHECK (((VALUE)::text ~~ '%@%'::text));
ALTER DOMAIN public.email OWNER TO shop;
CREATE TYPE public.order_state AS ENUM (
    'new',
    'paid',
    'sent'
);
ALTER TYPE public.order_state OWNER TO shop;
CREATE TYPE sales.address AS (
	street text,
	city text
);
ALTER TYPE sales.address OWNER TO shop;
CREATE FUNCTION public.slug(name text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$ select lower(name); $$;
ALTER FUNCTION public.slug(name text) OWNER TO shop;
CREATE FUNCTION public.total(a integer, b integer) RETURNS integer
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT
         CASE
             WHEN (a > 0) THEN (a + b)
             ELSE b
         END AS b;
END;
ALTER FUNCTION public.total(a integer, b integer) OWNER TO shop;
CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ begin new.updated_at := now(); return new; end; $$;
ALTER FUNCTION public.touch() OWNER TO shop;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.customers (
    id bigint NOT NULL,
    email public.email,
    "Name" public.citext,
    nick text DEFAULT public.slug('X'::text),
    token uuid DEFAULT public.uuid_generate_v4(),
    tags text[] DEFAULT '{}'::text[],
    home sales.address,
    profile jsonb DEFAULT '{}'::jsonb,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    key text COLLATE pg_catalog."C",
    during tsrange,
    flag bit(3),
    photo bytea,
    wait interval,
    at time without time zone,
    CONSTRAINT customers_nick_check CHECK ((public.slug(nick) <> ''::text))
)
WITH (fillfactor='70');
ALTER TABLE ONLY public.customers REPLICA IDENTITY FULL;
ALTER TABLE public.customers OWNER TO shop;
COMMENT ON TABLE public.customers IS 'people; who buy';
CREATE TABLE sales.orders (
    id integer NOT NULL,
    customer_id bigint NOT NULL,
    state public.order_state DEFAULT 'new'::public.order_state NOT NULL,
    price numeric(10,2),
    quantity integer DEFAULT 1,
    amount numeric GENERATED ALWAYS AS ((price * (quantity)::numeric)) STORED,
    note character varying(20),
    CONSTRAINT orders_note_check CHECK (((note)::text = ANY ((ARRAY['a'::character varying, 'b;c'::character varying])::text[]))),
    CONSTRAINT orders_price_check CHECK ((price >= (0)::numeric))
);
ALTER TABLE sales.orders OWNER TO shop;
CREATE VIEW public.big_orders AS
 SELECT o.id,
    c.email,
    o.amount
   FROM (sales.orders o
     JOIN public.customers c ON ((c.id = o.customer_id)))
  WHERE ((o.amount > (10)::numeric) AND (o.state <> 'new'::public.order_state));
ALTER TABLE public.big_orders OWNER TO shop;
CREATE SEQUENCE public.customers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER TABLE public.customers_id_seq OWNER TO shop;
ALTER SEQUENCE public.customers_id_seq OWNED BY public.customers.id;
CREATE TABLE public.events (
    id integer NOT NULL,
    happened date NOT NULL,
    kind text
)
PARTITION BY RANGE (happened);
ALTER TABLE public.events OWNER TO shop;
CREATE SEQUENCE public.events_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER TABLE public.events_id_seq OWNER TO shop;
ALTER SEQUENCE public.events_id_seq OWNED BY public.events.id;
CREATE TABLE public.events_2024 (
    id integer DEFAULT nextval('public.events_id_seq'::regclass) NOT NULL,
    happened date NOT NULL,
    kind text
);
ALTER TABLE public.events_2024 OWNER TO shop;
CREATE TABLE public.events_2025 (
    id integer DEFAULT nextval('public.events_id_seq'::regclass) NOT NULL,
    happened date NOT NULL,
    kind text
);
ALTER TABLE public.events_2025 OWNER TO shop;
CREATE TABLE public.events_other (
    id integer DEFAULT nextval('public.events_id_seq'::regclass) NOT NULL,
    happened date NOT NULL,
    kind text
);
ALTER TABLE public.events_other OWNER TO shop;
CREATE MATERIALIZED VIEW public.order_counts AS
 SELECT orders.customer_id,
    count(*) AS count
   FROM sales.orders
  GROUP BY orders.customer_id
  WITH NO DATA;
ALTER TABLE public.order_counts OWNER TO shop;
ALTER TABLE sales.orders ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sales.orders_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_2024 FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_2025 FOR VALUES FROM ('2025-01-01') TO ('2026-01-01');
ALTER TABLE ONLY public.events ATTACH PARTITION public.events_other DEFAULT;
ALTER TABLE ONLY public.customers ALTER COLUMN id SET DEFAULT nextval('public.customers_id_seq'::regclass);
ALTER TABLE ONLY public.events ALTER COLUMN id SET DEFAULT nextval('public.events_id_seq'::regclass);
COPY public.customers (id, email, "Name", nick, token, tags, home, profile, updated_at, key, during, flag, photo, wait, at) FROM stdin;
1	a@x.org	Ann	a	\N	{x,"y z"}	("1 Main",Oslo)	{}	2024-01-01 00:00:00+00	\N	\N	\N	\\x00ff	1 day 02:00:00	10:30:00
2	b@x.org	tab\there\nand \\ more	\N	\N	\N	\N	{}	2024-01-01 00:00:00+00	\N	\N	\N	\N	\N	\N
\.
COPY public.events_2024 (id, happened, kind) FROM stdin;
1	2024-05-01	a
\.
COPY public.events_2025 (id, happened, kind) FROM stdin;
2	2025-05-01	b
\.
COPY public.events_other (id, happened, kind) FROM stdin;
3	1999-01-01	\N
\.
COPY sales.orders (id, customer_id, state, price, quantity, note) FROM stdin;
1	1	paid	9.50	2	a
2	2	new	1.00	1	b;c
\.
SELECT pg_catalog.setval('public.customers_id_seq', 2, true);
SELECT pg_catalog.setval('public.events_id_seq', 3, true);
SELECT pg_catalog.setval('sales.orders_id_seq', 2, true);
ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_email_key UNIQUE (email);
ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id, happened);
ALTER TABLE ONLY public.events_2024
    ADD CONSTRAINT events_2024_pkey PRIMARY KEY (id, happened);
ALTER TABLE ONLY public.events_2025
    ADD CONSTRAINT events_2025_pkey PRIMARY KEY (id, happened);
ALTER TABLE ONLY public.events_other
    ADD CONSTRAINT events_other_pkey PRIMARY KEY (id, happened);
ALTER TABLE ONLY sales.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (customer_id, id);
CREATE UNIQUE INDEX customers_lower_idx ON public.customers USING btree (lower(nick)) WHERE (nick IS NOT NULL);
CREATE INDEX customers_profile_idx ON public.customers USING gin (profile);
CREATE INDEX events_kind_idx ON ONLY public.events USING btree (kind);
CREATE INDEX events_2024_kind_idx ON public.events_2024 USING btree (kind);
CREATE INDEX events_2025_kind_idx ON public.events_2025 USING btree (kind);
CREATE INDEX events_other_kind_idx ON public.events_other USING btree (kind);
CREATE UNIQUE INDEX order_counts_customer_id_idx ON public.order_counts USING btree (customer_id);
CREATE INDEX orders_state_note_price_idx ON sales.orders USING btree (state DESC NULLS LAST, note varchar_pattern_ops) INCLUDE (price);
ALTER INDEX public.events_kind_idx ATTACH PARTITION public.events_2024_kind_idx;
ALTER INDEX public.events_pkey ATTACH PARTITION public.events_2024_pkey;
ALTER INDEX public.events_kind_idx ATTACH PARTITION public.events_2025_kind_idx;
ALTER INDEX public.events_pkey ATTACH PARTITION public.events_2025_pkey;
ALTER INDEX public.events_kind_idx ATTACH PARTITION public.events_other_kind_idx;
ALTER INDEX public.events_pkey ATTACH PARTITION public.events_other_pkey;
CREATE RULE quiet AS
    ON DELETE TO public.events_other DO INSTEAD ( SELECT 1 AS "?column?";
 SELECT 2 AS "?column?";
);
CREATE TRIGGER touch BEFORE UPDATE ON public.customers FOR EACH ROW EXECUTE FUNCTION public.touch();
ALTER TABLE ONLY sales.orders
    ADD CONSTRAINT orders_customer_id_fkey FOREIGN KEY (customer_id) REFERENCES public.customers(id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE public.customers ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON public.customers USING (true);
GRANT SELECT ON TABLE public.customers TO reader;
GRANT SELECT ON TABLE public.big_orders TO reader;
GRANT SELECT ON TABLE public.events TO reader;
GRANT SELECT ON TABLE public.events_2024 TO reader;
GRANT SELECT ON TABLE public.events_2025 TO reader;
GRANT SELECT ON TABLE public.events_other TO reader;
GRANT SELECT ON TABLE public.order_counts TO reader;
REFRESH MATERIALIZED VIEW public.order_counts;
\unrestrict 0123456789abcdef
